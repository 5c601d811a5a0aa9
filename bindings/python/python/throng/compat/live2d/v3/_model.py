"""The fine-grained `Model` of release 0.8."""

from .. import _model


class Model(_model.Model):
    """1.0's `Model`, with the names that its parameter calls had before."""

    GetParameterCount = _model.Model.GetParamCount
    GetParameterIds = _model.Model.GetParamIds
    GetParameterValue = _model.Model.GetParamValueByIndex
    GetParameterMinimumValue = _model.Model.GetParamMinByIndex
    GetParameterMaximumValue = _model.Model.GetParamMaxByIndex
    GetParameterDefaultValue = _model.Model.GetParamDefaultByIndex
    SetParameterValue = _model.Model.SetParamByIndex
    SetParameterValueById = _model.Model.SetParamById
    AddParameterValue = _model.Model.AddParamByIndex
    AddParameterValueById = _model.Model.AddParamById
    SetAndSaveParameterValue = _model.Model.SetSaveParamByIndex
    SetAndSaveParameterValueById = _model.Model.SetSaveParamById
    AddAndSaveParameterValue = _model.Model.AddSaveParamByIndex
    AddAndSaveParameterValueById = _model.Model.AddSaveParamById
